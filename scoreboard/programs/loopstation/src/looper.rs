use crate::engine::{Context, Node};

/// What one block held before an overdub was mixed into it.
struct Peel {
    position: usize,
    audio: Box<[f32]>,
}

pub struct Looper {
    tape: Vec<f32>,
    position: usize,
    peels: Vec<Peel>,
}

impl Looper {
    pub fn new(samples: usize) -> Self {
        Self { tape: vec![0.0; samples], position: 0, peels: Vec::new() }
    }

    fn overdub(&mut self, cx: &mut Context, input: &[f32]) {
        let span = &mut self.tape[self.position..][..input.len()];
        let audio = cx.blocks.lease_copy(span); // HOLDER: Looper::overdub
        self.peels.push(Peel { position: self.position, audio });
        for (old, new) in span.iter_mut().zip(input) {
            *old = *old * 0.9 + new;
        }
    }
}

impl Node for Looper {
    fn process(&mut self, cx: &mut Context, block: &mut [f32]) {
        if cx.pedal_down {
            self.overdub(cx, block);
        }
        block.copy_from_slice(&self.tape[self.position..][..block.len()]);
        self.position = (self.position + block.len()) % self.tape.len();
    }

    fn undo(&mut self, cx: &mut Context) {
        while let Some(Peel { position, audio }) = self.peels.pop() {
            self.tape[position..][..audio.len()].copy_from_slice(&audio);
            cx.blocks.give_back(audio);
            if position == 0 {
                break;
            }
        }
    }
}
