"""The app: the phone's interface, and on a desktop its simulator."""
