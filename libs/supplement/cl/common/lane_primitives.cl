// What tricc's passes build the extensions of sub-groups from. Each of `lanes` must make the call.

UNMANGLED uint __tricc_lane_id(void) { return lane_id(); }
UNMANGLED lane_mask __tricc_active_lanes(void) { return active_lanes(); }
UNMANGLED lane_mask __tricc_ballot_among(int x, lane_mask lanes) { return ballot(x, lanes) & lanes; }

// The lane lies in the same aligned run of `span` lanes as the reader.
UNMANGLED uint __tricc_read_lane(uint x, uint lane, lane_mask lanes, uint span) {
  return read_named_lane(x, lane, lanes, span);
}
