"""Speed and memory through the gateway, as ratios in one run: `make bench`."""
