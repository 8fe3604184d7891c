"""The Model Context Protocol interface, over stdio and streamable HTTP."""
