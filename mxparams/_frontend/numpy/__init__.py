"""The functions of `mx.np` and `mx.npx`, written once for arrays and symbols."""
