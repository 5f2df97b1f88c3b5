//! Recognising call instructions. Every return address follows one, which another build's rarely do.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Machine {
    X86_64,
    Arm64,
}

impl Machine {
    /// The instructions of the system call `rt_sigreturn`.
    pub fn signal_return(self) -> &'static [u8] {
        match self {
            Self::X86_64 => &[0x48, 0xc7, 0xc0, 0x0f, 0, 0, 0, 0x0f, 0x05],
            Self::Arm64 => &[0x68, 0x11, 0x80, 0xd2, 0x01, 0, 0, 0xd4],
        }
    }

    /// `code` is the bytes before `return_address`. A direct call must lead to code.
    pub fn ends_in_call(
        self,
        code: [u8; 8],
        return_address: u64,
        is_code: impl Fn(u64) -> bool,
    ) -> bool {
        let [.., a, b, c, d] = code;
        let word = u32::from_le_bytes([a, b, c, d]);
        let leads_to_code = |distance: i64| is_code(return_address.wrapping_add_signed(distance));
        match self {
            Self::X86_64 => {
                (code[3] == 0xe8 && leads_to_code((word as i32).into()))
                    || (1..7).any(|start| indirect_call_length(&code[start..]) == Some(8 - start))
            }
            Self::Arm64 => {
                let is_bl = word >> 26 == 0b10_0101;
                let is_blr = word & 0xffff_fc1f == 0xd63f_0000;
                let is_authenticated_blr = word & 0xfeff_f800 == 0xd63f_0800;
                // 26 signed bits count instructions, from the call's own.
                let distance = i64::from((word << 6) as i32 >> 4) - 4;
                return_address.is_multiple_of(4)
                    && ((is_bl && leads_to_code(distance)) || is_blr || is_authenticated_blr)
            }
        }
    }
}

/// The length of the `call r/m64` that the bytes start with: 0xff, ModRM, maybe SIB, a displacement.
fn indirect_call_length(code: &[u8]) -> Option<usize> {
    let &[0xff, operand, ..] = code else { return None };
    let (mode, operation, register) = (operand >> 6, operand >> 3 & 7, operand & 7);
    let has_index = mode != 3 && register == 4;
    let base = if has_index { code.get(2)? & 7 } else { register };
    let displacement = match (mode, base) {
        (0, 5) | (2, _) => 4,
        (1, _) => 1,
        _ => 0,
    };
    (operation == 2).then_some(2 + usize::from(has_index) + displacement)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_call(machine: Machine, instruction: &[u8]) -> bool {
        let mut code = [0x90; 8];
        code[8 - instruction.len()..].copy_from_slice(instruction);
        machine.ends_in_call(code, 0x2000, |target| (0x1000..0x3000).contains(&target))
    }

    #[test]
    fn x86_64_calls() {
        for (instruction, expected) in [
            (&[0xe8, 0x00, 0xf1, 0xff, 0xff][..], true),
            (&[0xe8, 0x00, 0x00, 0x01, 0x00], false),
            (&[0xe9, 0x00, 0x01, 0x00, 0x00], false),
            (&[0xff, 0xd0], true),
            (&[0xff, 0xe0], false),
            (&[0x41, 0xff, 0x14, 0x24], true),
            (&[0xff, 0x50, 0x18], true),
            (&[0xff, 0x50], false),
            (&[0xff, 0x54, 0x24, 0x08], true),
            (&[0xff, 0x15, 1, 2, 3, 4], true),
            (&[0xff, 0x93, 1, 2, 3, 4], true),
            (&[0xff, 0x14, 0xc5, 1, 2, 3, 4], true),
        ] {
            assert_eq!(is_call(Machine::X86_64, instruction), expected, "{instruction:x?}");
        }
    }

    #[test]
    fn arm64_calls() {
        for (word, expected) in [
            (0x97ff_fff0u32, true),
            (0x9400_0400, true),
            (0x9400_0401, false),
            (0x1400_0010, false),
            (0xd63f_0020, true),
            (0xd61f_0020, false),
            (0xd73f_0822, true),
            (0xd65f_03c0, false),
        ] {
            assert_eq!(is_call(Machine::Arm64, &word.to_le_bytes()), expected, "{word:x}");
        }
    }
}
