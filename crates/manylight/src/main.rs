//! The `manylight` binary.

fn main() -> std::process::ExitCode {
    // With no desktop session, Mesa's layer that orders adapters prints errors that mean nothing.
    if std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    manylight::run()
}
