//! Finds the values that pass a test, without a branch for each: those would be mispredicted.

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

#[inline]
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
        flags.iter_mut().zip(values).for_each(|(flag, &value)| *flag = test(value).into());
        flags[values.len()..].fill(0);
        if flags.iter().fold(0, |any, flag| any | flag) == 0 {
            continue;
        }
        let mut count = 0;
        for (index, &eight) in flags.as_chunks::<8>().0.iter().enumerate() {
            let (bits, set) = &BITS[(u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56) as usize];
            let (first, at) = (start + 8 * index as u32, count % STRETCH);
            found[at..at + 8].copy_from_slice(&bits.map(|bit| first + bit));
            count += usize::from(*set);
        }
        all.extend_from_slice(&found[..count]);
    }
    all
}
