//! Exact shortest paths on grids with terrain costs and teleports.
