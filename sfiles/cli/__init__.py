"""Arguments, wiring and shutdown. The heavy parts are imported late."""
