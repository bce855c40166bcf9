"""The main window, its menus, the start screen and the manual."""
