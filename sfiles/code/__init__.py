"""Source code: what it defines, and whether it parses."""
