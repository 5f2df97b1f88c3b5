#![no_main]

libfuzzer_sys::fuzz_target!(|name: &str| {
    let demangled = heapflame::demangle(name);
    let may_be_mangled = name.starts_with('_') || name.contains("::");
    assert!(may_be_mangled || demangled == name);
    // As a frame, the name also goes through shortening and judging.
    let line = format!("main;{name} 1\n");
    heapflame_fuzz::exercise(line.as_bytes(), Some(heapflame::InputFormat::Folded));
});
