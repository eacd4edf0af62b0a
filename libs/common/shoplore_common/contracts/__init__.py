"""What travels on the wire: the public shapes, and the calls from the gateway to each back end."""
