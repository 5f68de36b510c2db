/** The kinds RabbitmqBackup and RabbitmqBackupSchedule. */
@NullMarked
package dev.warrener.api.backup;

import org.jspecify.annotations.NullMarked;
