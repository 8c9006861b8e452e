mod broken;
mod features;
mod fuzz;
mod saved_files;
