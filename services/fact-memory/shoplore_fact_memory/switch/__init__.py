"""Following the gateway's switch: each new generation wipes the facts."""
