"""The kinds of rule. Every notation is read into one of them."""
