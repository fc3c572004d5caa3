"""The screen: panes, dialogs and keys. It holds no rules."""
