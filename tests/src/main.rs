//! The `manylight` command again, because Cargo gives tests only their own package's binaries.

fn main() -> std::process::ExitCode {
    manylight::run()
}
