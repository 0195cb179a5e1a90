//! Finds the values that pass a test, without a branch for each: those would be mispredicted.

use multiversion::multiversion;

/// For each byte, the positions of its set bits, and how many they are.
static BITS: [([u32; 8], u8); 256] = {
    let mut table = [([0; 8], 0); _];
    let mut index = 0;
    while index < 256 * 8 {
        let (byte, bit) = (index / 8, index % 8);
        if byte >> bit & 1 == 1 {
            table[byte].0[table[byte].1 as usize] = bit as u32;
            table[byte].1 += 1;
        }
        index += 1;
    }
    table
};

#[multiversion(targets("x86_64+avx2"))]
pub fn positions<V: Copy>(values: &[V], test: impl Fn(V) -> bool) -> Vec<u32> {
    /// Multiplying by this gathers the lowest bits of eight bytes into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    const STRETCH: usize = 256;
    if values.len() < 32 {
        return (0..).zip(values).filter(|(_, value)| test(**value)).map(|(position, _)| position).collect();
    }
    let mut all = Vec::with_capacity(values.len() / 4);
    let (mut flags, mut found) = ([0u8; STRETCH], [0u32; STRETCH + 8]);
    for (values, start) in values.chunks(STRETCH).zip((0u32..).step_by(STRETCH)) {
        let mut any = 0;
        for (flag, &value) in flags.iter_mut().zip(values) {
            *flag = test(value).into();
            any |= *flag;
        }
        if any == 0 {
            continue;
        }
        flags[values.len()..].fill(0);
        let mut count = 0;
        for (index, &eight) in flags.as_chunks::<8>().0.iter().enumerate() {
            let (bits, set) = &BITS[(u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as usize];
            let (first, at) = (start + 8 * index as u32, count % STRETCH);
            found[at..at + 8].copy_from_slice(&std::array::from_fn::<_, 8, _>(|index| first + bits[index]));
            count += usize::from(*set);
        }
        all.extend_from_slice(&found[..count]);
    }
    all
}
