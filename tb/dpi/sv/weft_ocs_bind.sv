// Puts a checker in every weft_ocs, with that instance's parameters.
bind weft_ocs weft_ocs_checker #(
    .Ports(Ports),
    .Switches(Switches),
    .Slots(Slots),
    .DemandBits(DemandBits),
    .LinkBits(LinkBits),
    .Schedules(Schedules),
    .Crossbar(Crossbar)
) u_checker (.*);
