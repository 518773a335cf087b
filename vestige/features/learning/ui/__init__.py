"""The app's screens for proposals and rules, and the parts that other screens show of them."""
