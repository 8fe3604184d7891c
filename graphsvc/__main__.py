"""`python -m graphsvc`."""

from graphsvc.cli.app import main

main()
