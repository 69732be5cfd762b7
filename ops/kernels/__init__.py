"""Faster forms of some operators. The plain forms remain their reference."""
