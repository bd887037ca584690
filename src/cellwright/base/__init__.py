"""What every layer stands on: errors, boxes, grids, and the machine's memory, ranks and GPU."""
