//! Keeping the user from waiting while the many small parts of a large profile are freed.

/// For when the process is about to end, which frees it all at once.
pub fn leave_to_exit<T>(value: T) {
    std::mem::forget(value);
}

/// For when there is more work to come. Where there is no thread, it is freed here.
pub fn free_aside<T: Send + 'static>(value: T) {
    let _ = std::thread::Builder::new().spawn(|| drop(value));
}
