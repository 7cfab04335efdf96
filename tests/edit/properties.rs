//! Random edits against a plain list of parts, and random damage.

use dxobjcopy::edit::{Form, Strip};
use dxobjcopy::seal::WrongHash;
use dxobjcopy::{Container, ContainerFile, FourCc};
use proptest::collection::vec;
use proptest::prelude::*;

use super::saving::odd_container;
use super::state;
use crate::support::{fixture, parts_of, seeded, signed};

type Parts = Vec<(FourCc, Vec<u8>)>;

#[derive(Clone, Debug)]
enum Edit {
    Add(FourCc, Vec<u8>),
    Update(FourCc, Vec<u8>),
    SetPriv(Vec<u8>),
    Remove(FourCc),
    Rename(FourCc, FourCc),
}

fn edit() -> impl Strategy<Value = Edit> {
    let name = || {
        prop::sample::select(vec![FourCc::PRIV, FourCc::RDEF, FourCc::ISGN, FourCc(*b"\0\xffab")])
    };
    let data = || vec(any::<u8>(), 0..70);
    prop_oneof![
        (name(), data()).prop_map(|(name, data)| Edit::Add(name, data)),
        (name(), data()).prop_map(|(name, data)| Edit::Update(name, data)),
        data().prop_map(Edit::SetPriv),
        name().prop_map(Edit::Remove),
        (name(), name()).prop_map(|(from, to)| Edit::Rename(from, to)),
    ]
}

/// Whether the edit is allowed.
fn apply_to_model(parts: &mut Parts, edit: Edit) -> bool {
    let find = |name| parts.iter().position(|(own, _)| *own == name);
    match edit {
        Edit::Add(name, data) => match find(name) {
            Some(index) => return parts[index].1 == data,
            None => parts.push((name, data)),
        },
        Edit::Update(name, data) => return find(name).map(|index| parts[index].1 = data).is_some(),
        Edit::SetPriv(data) => match find(FourCc::PRIV) {
            Some(index) => parts[index].1 = data,
            None => parts.push((FourCc::PRIV, data)),
        },
        Edit::Remove(name) => parts.retain(|(own, _)| *own != name),
        Edit::Rename(from, to) => {
            parts.iter_mut().filter(|(own, _)| *own == from).for_each(|(own, _)| *own = to)
        }
    }
    true
}

fn apply(file: &mut ContainerFile, edit: Edit) -> dxobjcopy::Result<()> {
    match edit {
        Edit::Add(name, data) => file.add(name, data)?,
        Edit::Update(name, data) => file.update(name, data)?,
        Edit::SetPriv(data) => file.set_priv(data)?,
        Edit::Remove(name) => file.remove(&[name].into())?,
        Edit::Rename(from, to) => file.rename(&[(from, to)]),
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn edits_match_a_plain_list(edits in vec(edit(), 0..8)) {
        let input = fixture("vkd3d/vs_basic.vs_4_0.dxbc");
        let (mut model, mut file) = (parts_of(&input), ContainerFile::from_bytes(input).unwrap());
        for edit in edits {
            prop_assert_eq!(apply(&mut file, edit.clone()).is_ok(), apply_to_model(&mut model, edit));
        }
        model.sort_by_key(|(name, _)| *name == FourCc::PRIV);
        let is_valid = model.iter().filter(|(name, _)| *name == FourCc::PRIV).count() < 2;
        prop_assert_eq!(file.into_bytes().ok(), is_valid.then(|| signed(&model)));
    }

    #[test]
    fn damage_is_refused_or_copied_exactly(
        mut bytes in prop::sample::select(vec![fixture("dxc/ps_flat.priv13.dxil"), odd_container()]),
        flips in vec((0..120usize, any::<u8>()), 0..4),
        cut in prop::option::weighted(0.3, any::<prop::sample::Index>()),
    ) {
        let (whole, size) = (bytes.clone(), bytes.len());
        flips.into_iter().for_each(|(at, byte)| bytes[at % size] = byte);
        bytes.truncate(cut.map_or(size, |cut| cut.index(size)));
        let open = || ContainerFile::from_bytes(bytes.clone());
        let Ok(mut file) = open().inspect_err(|error| assert!(error.offset().is_some())) else { return Ok(()) };
        prop_assert_eq!(&open().unwrap().into_bytes().unwrap(), &bytes);

        file.remove(&[Strip::Private].into()).unwrap();
        file.set_priv("stamp").unwrap();
        let is_intact = Container::parse(&bytes).unwrap().bytes() == Container::parse(&whole).unwrap().bytes();
        prop_assert_eq!(file.into_bytes().is_ok(), is_intact);

        let mut file = open().unwrap();
        file.hash_policy.wrong = WrongHash::Ignore;
        file.remove(&[Strip::Private].into()).unwrap();
        file.set_priv("stamp").unwrap();
        let mended = file.into_bytes().unwrap();
        prop_assert_eq!(state(&mended), "retail");
        let mended = ContainerFile::from_bytes(mended).unwrap();
        prop_assert_eq!(mended.dump(FourCc::PRIV, Form::Raw).unwrap(), b"stamp");
    }
}
