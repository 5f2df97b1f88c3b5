#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| heapflame_fuzz::exercise(
    data,
    Some(heapflame::InputFormat::Memleak)
));
