//! The paste page's way in to heapflame. `page/worker.js` writes the inputs into this module's memory,
//! and reads the answer from it as JSON.

mod answer;

use std::sync::Mutex;

/// Each input's name, and then its bytes.
static BUFFERS: Mutex<Vec<Vec<u8>>> = Mutex::new(vec![]);

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    safe fn fill_random(start: *mut u8, length: usize);
    safe fn take_answer(start: *const u8, length: usize);
}

/// Gives the page room for the next name or input.
#[unsafe(no_mangle)]
extern "C" fn add_buffer(length: usize) -> *mut u8 {
    let mut buffer = vec![0; length];
    let start = buffer.as_mut_ptr();
    BUFFERS.lock().expect("there is one thread").push(buffer);
    start
}

#[unsafe(no_mangle)]
extern "C" fn run() {
    let buffers = BUFFERS.lock().expect("there is one thread");
    let inputs: Vec<answer::Input<'_>> = buffers
        .chunks_exact(2)
        .map(|pair| answer::Input {
            name: String::from_utf8_lossy(&pair[0]).into_owned(),
            bytes: &pair[1],
        })
        .collect();
    let json = answer::to(&inputs).to_string();
    take_answer(json.as_ptr(), json.len());
}

/// inferno seeds its hash tables through getrandom, which finds this by its name.
#[unsafe(no_mangle)]
fn __getrandom_v03_custom(start: *mut u8, length: usize) -> Result<(), getrandom::Error> {
    fill_random(start, length);
    Ok(())
}
