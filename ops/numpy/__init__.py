"""The operators behind `mx.np` and `mx.npx`. Most take their array code from a classic operator."""
