// What both tops of the Link MMU need: page tables, and a host that maps one source to them.
localparam logic [9:0] Mapped = 5, Unmapped = 6;
localparam int Pages = 1024;

assign {clk_i, rst_i} = {clock, reset};

host u_host (`HOST_OF(csr));

// The first 2 MiB are pages of 4 KiB, of which each 16th is missing. The next are one page.
function automatic logic is_missing(int page);
  return page < 512 && page % 16 == 15;
endfunction

function automatic logic [55:0] translated(logic [56:0] address);
  return 56'h8000_0000 + (address < 57'h20_0000 ? address ^ 57'h5_5000 : address);
endfunction

function automatic logic [63:0] table_entry(logic [55:0] address);
  if (address == 'h1_0000) return 'h2_0000 >> 2 | 1;
  if (address == 'h2_0000) return 'h3_0000 >> 2 | 1;
  if (address == 'h2_0008) return translated('h20_0000) >> 2 | 'hd7;
  if (address >> 12 != 'h30 || is_missing(address[11:3])) return 0;
  return translated({address[11:3], 12'b0}) >> 2 | 'hd7;
endfunction

initial begin : table_memory
  logic [55:0] address;
  logic [7:0] id, left;
  {table_arready_i, table_rvalid_i} = '0;
  forever begin
    do pass(1); while (!table_arvalid_o);
    {id, address, left} = {8'(table_arid_o), table_araddr_o, table_arlen_o};
    table_arready_i = 1'b1;
    pass(1);
    table_arready_i = 1'b0;
    repeat (left + 1) begin
      `SEND(table_rvalid_i, table_rready_o, {table_rid_i, table_rdata_i, table_rresp_i, table_rlast_i},
            {id, table_entry(address), 2'b00, left == 0})
      address[5:3] += 1;
      left -= 1;
    end
  end
end

task automatic maintain(logic [31:0] command);
  u_host.write('h058, command);
  u_host.poll('h044, 1);
  check("the status", u_host.word[3], 0);
endtask

task automatic map_source;
  pass(1);
  u_host.read_all();
  u_host.read('h000);
  check("the type", u_host.word, "WMMU");
  u_host.write('h040, 2);  // interrupts
  u_host.write('h050, 'h1_0000);  // the root
  maintain('h8000_0103);  // set context 0: Sv39x4, merged by 4 KiB
  u_host.write('h048, 'h8100_0000 | Mapped);
endtask

// After some traffic, which has had a fault.
task automatic use_commands;
  check("the interrupt", interrupt_o, 1);
  u_host.write('h080, 'h8000_0000);  // clear the fault
  maintain('h8000_0022);  // invalidate 2 MiB
  u_host.write('h068, 1);
  u_host.write('h06c, 1);
  u_host.write('h070, 'h8000_0008);  // prefetch 8 pages
  u_host.poll('h044, 2);
  u_host.write('h0a0, 'h8000_0000 | Mapped);  // inspect
  u_host.write('h090, 1);  // capture the counters
  u_host.read('h160);
  check("the count of prefetches", u_host.word, 8);
  u_host.read_all();
endtask

task automatic quiesce;
  maintain('h8000_0000);  // invalidate all
  u_host.write('h094, 1);
  do u_host.read('h094); while (!u_host.word[1]);
endtask
