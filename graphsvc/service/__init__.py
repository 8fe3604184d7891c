"""Everything that graphsvc does, as functions over a `Service`. HTTP, MCP and the CLI only translate."""
