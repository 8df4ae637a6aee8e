use gridhop_formats::Format;

use crate::{W, assert_fails, legend, read, rows};

fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header =
        format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn every_real_type_is_read_in_both_byte_orders() {
    let mut types: Vec<(&str, Vec<u8>, f64)> = vec![
        ("b1", vec![1], 1.0),
        ("u1", vec![200], 200.0),
        ("i1", vec![0xFE], 7.0),
        ("u2", 40_000_u16.to_le_bytes().into(), 40_000.0),
        ("i2", (-2_i16).to_le_bytes().into(), 7.0),
        ("u4", 3_000_000_000_u32.to_le_bytes().into(), 3e9),
        ("i4", (-2_i32).to_le_bytes().into(), 7.0),
        ("u8", (1_u64 << 40).to_le_bytes().into(), 2_f64.powi(40)),
        ("i8", (-2_i64).to_le_bytes().into(), 7.0),
        ("f2", vec![0x00, 0x41], 2.5),
        ("f2", vec![0x01, 0x00], 2_f64.powi(-24)),
        ("f2", vec![0x00, 0xC0], 7.0),
        ("f2", vec![0x00, 0x7E], W),
        ("f4", 0.1_f32.to_le_bytes().into(), 0.1_f32.into()),
        ("f8", 0.1_f64.to_le_bytes().into(), 0.1),
    ];
    if cfg!(target_arch = "x86_64") {
        types.push(("f16", vec![0, 0, 0, 0, 0, 0, 0, 0xA0, 0, 0x40, 9, 9, 9, 9, 9, 9], 2.5));
    }
    for (code, mut bytes, cost) in types {
        for order in ["<", ">"] {
            let file = npy(&format!("{order}{code}"), false, "1, 1", &bytes);
            assert_eq!(
                rows(&legend(&["-2=7"]).read(&file[..]).unwrap()),
                [[cost]],
                "{order}{code}"
            );
            bytes.reverse();
        }
    }
}

#[test]
fn fortran_order_gives_the_same_map() {
    for (floors, height, width) in [(1, 3, 4), (3, 70, 5), (2, 1, 130)] {
        let cost = |floor: usize, y: usize, x: usize| (1 + (floor * 31 + y * 7 + x) % 200) as u8;
        let cells = 0..floors * height * width;
        let c = cells.clone().map(|i| cost(i / width / height, i / width % height, i % width));
        let fortran = cells.map(|i| cost(i % floors, i / floors % height, i / floors / height));
        let (c, fortran): (Vec<u8>, Vec<u8>) = (c.collect(), fortran.collect());
        let wide: Vec<u8> = fortran.iter().flat_map(|&cost| [0, cost]).collect();
        for (descr, order, data) in
            [("|u1", false, &c), ("|u1", true, &fortran), (">i2", true, &wide)]
        {
            let map =
                read(Format::Npy, npy(descr, order, &format!("{floors}, {height}, {width}"), data))
                    .unwrap();
            assert_eq!(map.grid().size(), (width as u32, height as u32, floors as u32).into());
            assert!(map.grid().costs().eq(c.iter().map(|&cost| f64::from(cost))));
        }
    }
}

#[test]
fn broken_arrays_are_refused() {
    let refused = |file: Vec<u8>, parts: &[&str]| assert_fails(read(Format::Npy, file), parts);
    refused(npy("|O", false, "1, 1", &[0; 8]), &["objects"]);
    refused(npy("<c16", false, "1, 1", &[0; 16]), &["<c16"]);
    refused(npy("|u1", false, "4,", &[1; 4]), &["reshape"]);
    refused(npy("|u1", false, "0, 4", &[]), &["no cells"]);
    refused(npy("<f8", true, "16000, 16000", &[1; 4]), &["cut short"]);
    refused(npy("|u1", false, "20000, 20000", &[]), &["--max-cells 400000000"]);
    refused(npy("|u1", false, "4294967296, 4294967296", &[]), &["over the limit"]);
    refused(npy("|u1", false, "2, 2", &[1, 1, 0, 1]), &["at 0,1"]);
    refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff".into(), &["header"]);
    let whole = npy("<u2", false, "2, 2", &[1; 8]);
    assert!((0..whole.len()).all(|end| read(Format::Npy, &whole[..end]).is_err()));
}
