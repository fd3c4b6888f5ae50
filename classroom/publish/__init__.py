"""What goes out: a course folder, releases, handouts, the site and Gradescope bundles."""
