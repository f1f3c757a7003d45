#include "models/upload/CopyCommands.h"

#include "models/base/Shell.h"
#include "models/snowflake/Stage.h"

#include <QRegularExpression>

namespace pipewright {

QString copyCommand(const QString &source, const QString &url)
{
    const QString place = url.section("://", 1);
    QStringList words{"aws", "s3", "cp", source, "s3://" + place};
    if (storageOf(url) == Storage::Gcs)
        words = {"gcloud", "storage", "cp", "--no-clobber", source, "gs://" + place};
    if (storageOf(url) == Storage::Azure)
        words = {"az",
                 "storage",
                 "blob",
                 "upload",
                 "--auth-mode",
                 "login",
                 "--account-name",
                 place.section(u'.', 0, 0),
                 "--container-name",
                 place.section(u'/', 1, 1),
                 "--name=" + place.section(u'/', 2),
                 "--file",
                 source};
    return shellLine(words, Shell::Posix);
}

bool canBeCopied(const QString &source, const QString &url)
{
    static const QRegularExpression control(R"(\p{Cc})");
    static const QRegularExpression wildcard(R"([*?[\]]|#\d+\z)");
    if ((source + url).contains(control))
        return false;
    // az reads a value that starts with @ from the file of that name.
    if (storageOf(url) == Storage::Azure)
        return !url.section(u'/', 4).startsWith(u'@');
    return storageOf(url) != Storage::Gcs || !(source + url).contains(wildcard);
}

} // namespace pipewright
