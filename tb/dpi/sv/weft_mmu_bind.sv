// Puts a checker in every weft_mmu, with that instance's parameters.
bind weft_mmu weft_mmu_checker #(
    .Stations(Stations),
    .L1Entries(L1Entries),
    .L1LatencyCycles(L1LatencyCycles),
    .Mshrs(Mshrs),
    .ParkedRequests(ParkedRequests),
    .L2Entries(L2Entries),
    .L2Ways(L2Ways),
    .L2LatencyCycles(L2LatencyCycles),
    .WalkCache4Entries(WalkCache4Entries),
    .WalkCache3Entries(WalkCache3Entries),
    .WalkCache2Entries(WalkCache2Entries),
    .WalkCache1Entries(WalkCache1Entries),
    .Walkers(Walkers),
    .Contexts(Contexts),
    .LinePages(LinePages),
    .StreamLines(StreamLines),
    .NpaBits(NpaBits),
    .SpaBits(SpaBits),
    .Parity(Parity)
) u_checker (.*);
