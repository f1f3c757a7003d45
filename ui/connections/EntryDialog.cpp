#include "ui/connections/EntryDialog.h"

namespace pipewright {

EntryDialog::EntryDialog(const Profile &entry, ProfileStore store, QWidget *parent)
    : FormDialog(
          "entry", tr("Edit %1").arg(entry.name),
          tr("It comes from %1, which Pipewright never changes. These are kept in Pipewright's own settings. To change anything else, edit that file or duplicate the connection.")
              .arg(entry.source.file),
          tr("Save"), parent),
      m_entry(entry), m_store(std::move(store)), m_choices(*this, entry)
{
    setAttribute(Qt::WA_DeleteOnClose);
}

void EntryDialog::submit()
{
    const Result<Profile> wanted = m_choices.appliedTo(m_entry);
    if (!wanted) {
        showError(wanted.error());
        return;
    }
    acceptAfter(m_store.saveChoices(*wanted),
                [this, wanted](const Result<void> &) { emit saved(*wanted); });
}

} // namespace pipewright
