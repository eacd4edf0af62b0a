"""The only public service: who is calling, what they may do, and three doors to do it through."""
