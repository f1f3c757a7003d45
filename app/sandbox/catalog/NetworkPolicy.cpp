#include "app/sandbox/catalog/NetworkPolicy.h"

#include <QRegularExpression>

namespace pipewright::sandbox {
namespace {

constexpr quint32 loopbackAddress = 0x7f000001;

std::optional<quint32> parseIpv4(const QString &text)
{
    static const QRegularExpression dotted(R"(\A(0|[1-9][0-9]{0,2})(\.(?1)){3}\z)");
    if (!dotted.match(text).hasMatch())
        return std::nullopt;
    quint32 address = 0;
    for (const QString &octet : text.split('.')) {
        if (octet.toUInt() > 255)
            return std::nullopt;
        address = address << 8 | octet.toUInt();
    }
    return address;
}

bool listsLoopback(const Properties &policy, const char *list)
{
    bool listed = false;
    for (const QString &range : policy.list(list)) {
        const std::optional<quint32> address = parseIpv4(range.section('/', 0, 0));
        bool valid = true;
        const uint bits = range.contains('/') ? range.section('/', 1).toUInt(&valid) : 32;
        if (!valid || bits > 32 || !address)
            throw invalidValue(range, list);
        listed = listed || quint64(*address ^ loopbackAddress) >> (32 - bits) == 0;
    }
    return listed;
}

} // namespace

const Object *networkPolicyOf(const Catalog &catalog, const Object &holder)
{
    const QString name = holder.properties.text(
        "NETWORK_POLICY", catalog.account().properties.text("NETWORK_POLICY"));
    return name.isEmpty() ? nullptr : catalog.find(ObjectKind::NetworkPolicy, parseName(name));
}

bool admitsLoopback(const Properties &policy)
{
    const bool allowed =
        listsLoopback(policy, "ALLOWED_IP_LIST") || policy.list("ALLOWED_IP_LIST").isEmpty();
    return !listsLoopback(policy, "BLOCKED_IP_LIST") && allowed;
}

} // namespace pipewright::sandbox
