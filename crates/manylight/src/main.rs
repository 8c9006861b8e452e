//! The `manylight` binary.

fn main() -> std::process::ExitCode {
    manylight::run()
}
