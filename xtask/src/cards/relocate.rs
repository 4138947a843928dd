//! A card or a snapshot at another deployment, by the rules of `CARD.at`.

use a2a_card_core::Finding;
use a2a_card_core::json::Node;
use a2a_card_core::model::{AgentCard, AgentInterface};
use a2a_card_core::notes::Notes;
use a2a_card_core::rules::v1_0::{BINDING, INTERFACE_URL, INTERFACES};

use super::convert::repaired;
use super::snapshot::Snapshot;

/// With the warning, if the base looks mistaken.
pub type Moved<T> = Result<(T, Option<Finding>), Finding>;

/// The card in 1.0 form, with its interfaces moved.
pub fn card(original: Node, base_url: &str) -> Moved<Node> {
    let mut card = repaired(original, &mut Notes::default());
    let (urls, warning) = moved(card.items_at(INTERFACES.key), base_url)?;
    for (interface, url) in
        card.get_mut(INTERFACES.key).into_iter().flat_map(Node::items_mut).zip(urls)
    {
        if interface.text_at(INTERFACE_URL.key).is_some() {
            interface.set(INTERFACE_URL.key, url.as_str().into());
        }
    }
    Ok((card, warning))
}

pub fn snapshot(mut snapshot: Snapshot, base_url: &str) -> Moved<Snapshot> {
    let (urls, warning) = moved(snapshot.interface_list().items(), base_url)?;
    snapshot.interfaces.iter_mut().zip(urls).for_each(|(interface, url)| interface.url = url);
    Ok((snapshot, warning))
}

fn moved(interfaces: &[Node], base_url: &str) -> Moved<impl Iterator<Item = String> + use<>> {
    let mut model = AgentCard::default();
    for listed in interfaces {
        let mut interface = AgentInterface::default();
        interface.url = listed.text_at(INTERFACE_URL.key).unwrap_or_default().into();
        interface.protocol_binding = listed.text_at(BINDING.key).unwrap_or_default().into();
        model.supported_interfaces.push(interface);
    }
    // The result is only compared, so a deployment on plain HTTP is no fault here.
    let moved = model.at_insecure(base_url)?;
    let urls = moved.supported_interfaces.into_iter().map(|interface| interface.url);
    Ok((urls, moved.policy.doubted_url.map(|(_, warning)| warning)))
}
