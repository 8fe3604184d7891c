"""Reading a question as a plan, and running plans."""
