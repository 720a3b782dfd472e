// No two of the chosen inputs have one output.
module weft_formal_ocs_exclusive #(
    parameter int unsigned Ports = 3
) (
    input logic rst_i,
    input logic [Ports-1:0] chosen_i,
    input logic [Ports-1:0][$clog2(Ports)-1:0] destinations_i
);
  logic shared;

  always_comb begin
    shared = 1'b0;
    for (int unsigned port = 0; port < Ports; port++) begin
      for (int unsigned other = 0; other < port; other++) begin
        if (chosen_i[port] && chosen_i[other] && destinations_i[port] == destinations_i[other])
          shared = 1'b1;
      end
    end
    if (!rst_i) one_input_for_each_output : assert (!shared);
  end
endmodule
