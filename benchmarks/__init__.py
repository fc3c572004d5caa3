"""Speed, measured beside a peer in the same run. The figures are in docs/performance.md."""
