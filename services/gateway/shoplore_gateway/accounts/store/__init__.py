"""The SQL of accounts, a module for each subject."""

from shoplore_gateway.accounts.store import invites, members, passing, users, workspaces

__all__ = ["invites", "members", "passing", "users", "workspaces"]
