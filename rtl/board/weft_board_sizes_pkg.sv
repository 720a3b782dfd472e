// Generated from each block's board.cfg by `./run cores`.
package weft_board_sizes_pkg;
  localparam int unsigned MmuStations = 1;
  localparam int unsigned MmuL1Entries = 16;
  localparam int unsigned MmuL1LatencyCycles = 9;
  localparam int unsigned MmuMshrs = 4;
  localparam int unsigned MmuParkedRequests = 32;
  localparam int unsigned MmuL2Entries = 512;
  localparam int unsigned MmuL2Ways = 2;
  localparam int unsigned MmuL2LatencyCycles = 22;
  localparam int unsigned MmuWalkCache4Entries = 1;
  localparam int unsigned MmuWalkCache3Entries = 2;
  localparam int unsigned MmuWalkCache2Entries = 4;
  localparam int unsigned MmuWalkCache1Entries = 8;
  localparam int unsigned MmuWalkers = 4;
  localparam int unsigned MmuContexts = 4;
  localparam int unsigned NicFlows = 128;
  localparam int unsigned NicJobs = 8;
  localparam int unsigned NicProtocols = 17;
  localparam int unsigned OcsPorts = 8;
  localparam int unsigned OcsSwitches = 4;
  localparam int unsigned OcsSlots = 16;
  localparam int unsigned OcsDemandBits = 20;
  localparam int unsigned OcsLinkBits = 2;
endpackage
