// The register port that every block has.
logic csr_awvalid_i, csr_awready_o, csr_wvalid_i, csr_wready_o, csr_bvalid_o, csr_bready_i;
logic csr_arvalid_i, csr_arready_o, csr_rvalid_o, csr_rready_i;
logic [8:0] csr_awaddr_i, csr_araddr_i;
logic [31:0] csr_wdata_i, csr_rdata_o;
logic [3:0] csr_wstrb_i;
logic [1:0] csr_bresp_o, csr_rresp_o;
