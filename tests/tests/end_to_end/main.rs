//! Manylight from end to end, on a real adapter.
