#include "models/snowflake/PathPattern.h"

#include <re2/re2.h>

namespace pipewright {

Result<PathPattern> PathPattern::compile(const QString &pattern)
{
    PathPattern compiled;
    compiled.m_expression = std::make_shared<const RE2>(pattern.toStdString(), RE2::Quiet);
    if (!compiled.m_expression->ok())
        return invalid(QString::fromStdString(compiled.m_expression->error()));
    return compiled;
}

QString PathPattern::forFileNamed(const QString &name)
{
    // Joined first, since decoding drops a U+FEFF that leads the text.
    return QString::fromStdString("(.*/)?" + RE2::QuoteMeta(name.toStdString()));
}

bool PathPattern::matches(const QString &path) const
{
    return RE2::FullMatch(path.toStdString(), *m_expression);
}

} // namespace pipewright
