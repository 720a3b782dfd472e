// Puts a checker in every weft_nic, with that instance's parameters.
bind weft_nic weft_nic_checker #(
    .Flows(Flows),
    .Jobs(Jobs),
    .Protocols(Protocols)
) u_checker (.*);
