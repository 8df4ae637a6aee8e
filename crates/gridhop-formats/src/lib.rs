//! Map files in, routes and pictures out.
